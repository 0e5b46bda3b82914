-- ARGV: the cursor that the update starts at, the one that it ends at, whether to clear the game first,
-- the time in milliseconds, and then lists that each start with their length: the boards that change, the
-- groups whose tallies change, and each command. Returns 1, or 0 if the cursor is somewhere else.
local expiries_key = KEYS[5]
local from, to, clear, now = ARGV[1], ARGV[2], ARGV[3] == '1', tonumber(ARGV[4])
local boards_first = 6
local boards_last = boards_first + tonumber(ARGV[5]) - 1
local groups_first = boards_last + 2
local groups_last = groups_first + tonumber(ARGV[boards_last + 1]) - 1

if read_cursor() ~= from then
  return 0
end
if not clear then
  for i = boards_first, boards_last do
    checked_size('ZCARD', ARGV[i])
  end
  if groups_first <= groups_last then
    checked_size('HLEN', tallies_key)
  end
  if damaged then
    return 0
  end
end

-- A script that fails half way is not rolled back, so there is no cursor until it has finished.
-- A full Redis judges a script by its first write. It lets one that starts by deleting run to the end,
-- so clearing frees space. It refuses one that starts with SET, before anything has changed.
if clear then
  redis.call('UNLINK', cursor_key)
  for _, key in ipairs(redis.call('HKEYS', sizes_key)) do
    redis.call('UNLINK', key)
  end
  redis.call('UNLINK', sizes_key, players_key, tallies_key, expiries_key)
else
  redis.call('SET', cursor_key, '')
end

local at = groups_last + 1
while at <= #ARGV do
  local length = tonumber(ARGV[at])
  redis.call(unpack(ARGV, at + 1, at + length))
  at = at + length + 1
end

-- Returns whether the key is new.
local function note_size(key, size)
  if size == 0 then
    redis.call('HDEL', sizes_key, key)
    return false
  end
  return redis.call('HSET', sizes_key, key, size) == 1
end

for i = groups_first, groups_last do
  local group = ARGV[i]
  if redis.call('HGET', tallies_key, 'n' .. group) == '0' then
    redis.call('HDEL', tallies_key, 'n' .. group, 'h' .. group, 'l' .. group, 'q' .. group)
  end
end
if groups_first <= groups_last then
  note_size(tallies_key, redis.call('HLEN', tallies_key))
end
note_size(players_key, redis.call('HLEN', players_key))

-- Redis drops a board whose lifetime has ended, but not its size. A board that has gone before its time
-- keeps its size, so that the loss is noticed.
local function forget_expired_boards()
  inspect('HLEN', expiries_key) -- which discards a key of another type
  local expiries = redis.call('HGETALL', expiries_key)
  for i = 1, #expiries, 2 do
    local board, expiry = expiries[i], tonumber(expiries[i + 1]) or 0
    if expiry <= now and redis.call('EXISTS', board) == 0 then
      redis.call('HDEL', sizes_key, board)
      redis.call('HDEL', expiries_key, board)
    end
  end
end

-- Only a new board pays for this, so the usual update does not.
local function note_expiry(board)
  local lifetime = redis.call('PTTL', board)
  if lifetime >= 0 then
    forget_expired_boards()
    redis.call('HSET', expiries_key, board, now + lifetime)
  end
end

for i = boards_first, boards_last do
  local board = ARGV[i]
  local is_new = note_size(board, redis.call('ZCARD', board))
  if is_new then
    note_expiry(board)
  end
end

if to == '' then
  redis.call('DEL', cursor_key)
else
  redis.call('SET', cursor_key, to)
end
return 1
