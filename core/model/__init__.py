"""From records to what is believed of each manager."""
