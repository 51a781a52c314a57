"""From a URL to the part of its page that was asked for."""
