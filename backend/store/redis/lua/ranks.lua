-- The start of every script on the ranks.
local cursor_key, sizes_key, players_key, tallies_key, parts_key = KEYS[1], KEYS[2], KEYS[3], KEYS[4], KEYS[5]

local damaged = false

-- With a damaged key the boards are no longer what the cursor says, so the cursor goes, and the game is
-- rebuilt. The key goes too, since a rebuild removes only the keys whose sizes are noted.
local function discard(key)
  redis.call('UNLINK', cursor_key, key)
  damaged = true
end

-- Runs a command that returns one value, on one key. A key of another type is discarded first.
local function inspect(command, key, ...)
  local reply = redis.pcall(command, key, ...)
  if type(reply) ~= 'table' then
    return reply
  end
  if string.find(reply.err, 'WRONGTYPE', 1, true) then
    discard(key)
  end
  return redis.call(command, key, ...)
end

-- Returns a key's size. One that has not the size that was noted for it, as after a deletion or an
-- eviction, is discarded. Every script calls this before it reads a key.
local function checked_size(command, key)
  local size = inspect(command, key)
  if size == (tonumber(inspect('HGET', sizes_key, key)) or 0) then
    return size
  end
  discard(key)
  return 0
end

-- Returns the cursor, or '' if there is none to trust.
local function read_cursor()
  checked_size('HLEN', players_key)
  return inspect('GET', cursor_key) or ''
end

-- Lua cannot unpack many thousands of values at once. The number is even, so that it splits no pair.
local CHUNK = 1000

-- Returns the values of a run of fields of a hash, with false for each that is missing.
local function read_fields(key, fields, first, last)
  if last - first < CHUNK then
    return first <= last and redis.call('HMGET', key, unpack(fields, first, last)) or {}
  end
  local values = {}
  for from = first, last, CHUNK do
    for _, value in ipairs(read_fields(key, fields, from, math.min(last, from + CHUNK - 1))) do
      values[#values + 1] = value
    end
  end
  return values
end

