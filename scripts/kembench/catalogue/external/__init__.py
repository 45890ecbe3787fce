"""Find the implementations in a user's own folder (--add), which is only ever read."""
