"""Tables: what they hold, apart from where they are shown."""
