"""Makes HTML pages of text that came as data: an API's reply, or what a page embeds."""
