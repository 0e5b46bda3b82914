-- The start of every script.
local cursor_key, sizes_key, players_key, tallies_key = KEYS[1], KEYS[2], KEYS[3], KEYS[4]

-- Compares a key's size with the one that was noted for it. A key that was deleted or evicted makes
-- the cursor a lie, so the cursor goes too, and the game is rebuilt.
local function is_whole(key, size)
  if size == (tonumber(redis.call('HGET', sizes_key, key)) or 0) then
    return true
  end
  redis.call('DEL', cursor_key)
  return false
end

-- Returns the cursor, or '' if there is none to trust.
local function read_cursor()
  local cursor = redis.call('GET', cursor_key)
  if cursor and is_whole(players_key, redis.call('HLEN', players_key)) then
    return cursor
  end
  return ''
end

-- Lua cannot unpack many thousands of values at once.
local CHUNK = 1000

local function read_players(ids, first, last)
  if last - first < CHUNK then
    return first <= last and redis.call('HMGET', players_key, unpack(ids, first, last)) or {}
  end
  local players = {}
  for from = first, last, CHUNK do
    for _, player in ipairs(read_players(ids, from, math.min(last, from + CHUNK - 1))) do
      players[#players + 1] = player
    end
  end
  return players
end

