-- ARGV: HSCAN's token, and how many to take. Returns the cursor, the next token, and some players.
local cursor = read_cursor()
local page = redis.call('HSCAN', players_key, ARGV[1], 'COUNT', ARGV[2])
return { cursor, page[1], page[2] }
