"""How the platform and each manager did, what the market explains of it, and who needs attention."""
