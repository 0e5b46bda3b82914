-- ARGV: user ids. Returns the cursor and their encoded players.
return { read_cursor(), read_fields(players_key, ARGV, 1, #ARGV) }
