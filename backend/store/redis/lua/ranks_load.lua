-- ARGV: user ids. Returns the cursor and their encoded players.
return { read_cursor(), read_players(ARGV, 1, #ARGV) }
