"""Where staff work: cases, the support channel, ratings, and what staff teach the bot."""
