-- ARGV: the cursor that the update starts at, the one that it ends at, whether to clear the game first, the
-- time in milliseconds, and then the change to each key: its type, its name, its lifetime in milliseconds or
-- 0, how many words to remove and how many then to add, and those words.
-- Returns 1, or 0 if the cursor is somewhere else or a key is damaged.
local expiries_key = KEYS[6]
local from, to, clear, now = ARGV[1], ARGV[2], ARGV[3] == '1', tonumber(ARGV[4])
local FIRST_CHANGE, HEADER = 5, 5
local ADD, REMOVE = { zset = 'ZADD', hash = 'HSET' }, { zset = 'ZREM', hash = 'HDEL' }

if read_cursor() ~= from then
  return 0
end

-- Runs a command on a run of words, and returns the sum of its replies.
local function in_chunks(command, key, words, first, last)
  local count = 0
  for start = first, last, CHUNK do
    count = count + inspect(command, key, unpack(words, start, math.min(last, start + CHUNK - 1)))
  end
  return count
end

-- A script that fails half way is not rolled back, so there is no cursor until it has finished.
-- A full Redis judges a script by its first write. It lets one that starts by deleting run to the end,
-- so clearing frees space. It refuses one that starts with SET, before anything has changed.
if clear then
  redis.call('UNLINK', cursor_key)
  local keys = redis.call('HKEYS', sizes_key)
  in_chunks('UNLINK', cursor_key, keys, 1, #keys) -- the cursor has gone already
  redis.call('UNLINK', sizes_key, players_key, tallies_key, parts_key, expiries_key)
  damaged = false
else
  redis.call('SET', cursor_key, '')
end

-- Redis drops a board whose lifetime has ended, but not its size. A board that has gone before its time
-- keeps its size, so that the loss is noticed. Each new board tidies up after a few old ones.
local TIDIED = 4
local function note_expiry(board, lifetime)
  if type(redis.pcall('ZCARD', expiries_key)) == 'table' then -- a key of another type
    redis.call('UNLINK', expiries_key)
  end
  for _, old in ipairs(redis.call('ZRANGEBYSCORE', expiries_key, '-inf', now, 'LIMIT', 0, TIDIED)) do
    if redis.call('EXISTS', old) == 0 then
      redis.call('HDEL', sizes_key, old)
      redis.call('ZREM', expiries_key, old)
    end
  end
  redis.call('ZADD', expiries_key, now + lifetime, board)
end

-- A key's noted size moves by as much as its real one. So this need not compare the two, which would double
-- the cost of a small board: if they differed before they still do, and the next read finds out.
local function note_growth(key, growth, lifetime)
  local size = redis.call('HINCRBY', sizes_key, key, growth)
  if size == 0 then
    redis.call('HDEL', sizes_key, key)
  elseif size == growth and lifetime ~= '0' then
    note_expiry(key, lifetime)
  end
end

local at = FIRST_CHANGE
while at <= #ARGV do
  local kind, key, lifetime = ARGV[at], ARGV[at + 1], ARGV[at + 2]
  local removals = at + HEADER
  local additions = removals + ARGV[at + 3]
  at = additions + ARGV[at + 4]
  local removed = in_chunks(REMOVE[kind], key, ARGV, removals, additions - 1)
  local added = in_chunks(ADD[kind], key, ARGV, additions, at - 1)
  if kind == 'zset' and removed < additions - removals then
    discard(key)
  elseif added ~= removed then
    note_growth(key, added - removed, lifetime)
  end
  -- The lifetime is set at each change. A key loses it by being empty even for a moment, and the server's
  -- clock may have been corrected.
  if lifetime ~= '0' then
    redis.call('PEXPIRE', key, lifetime)
  end
end
if damaged then
  redis.call('DEL', cursor_key)
  return 0
end

if to == '' then
  redis.call('DEL', cursor_key)
else
  redis.call('SET', cursor_key, to)
end
return 1
