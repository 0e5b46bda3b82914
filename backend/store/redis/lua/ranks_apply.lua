-- ARGV: the cursor that the update starts at, the one that it ends at, whether to clear the game first, the
-- time in milliseconds, and then the change to each key: its type, its name, its lifetime in milliseconds or
-- 0, how many words to remove and how many to add, and those words.
-- Returns 1, or 0 if the cursor is somewhere else.
local expiries_key = KEYS[6]
local from, to, clear, now = ARGV[1], ARGV[2], ARGV[3] == '1', tonumber(ARGV[4])
local FIRST_CHANGE, HEADER = 5, 5
local COMMANDS = {
  zset = { size = 'ZCARD', remove = 'ZREM', add = 'ZADD' },
  hash = { size = 'HLEN', remove = 'HDEL', add = 'HSET' },
}

if read_cursor() ~= from then
  return 0
end

local changes = {}
local at = FIRST_CHANGE
while at <= #ARGV do
  local change = { commands = COMMANDS[ARGV[at]], key = ARGV[at + 1], lifetime = ARGV[at + 2], removals = at + HEADER }
  change.additions = change.removals + ARGV[at + 3]
  at = change.additions + ARGV[at + 4]
  change.last = at - 1
  change.size = clear and 0 or checked_size(change.commands.size, change.key)
  changes[#changes + 1] = change
end
if damaged and not clear then
  return 0
end

-- Runs a command on a run of words, and returns the sum of its replies. It takes pairs of words whole.
local function in_chunks(command, key, words, first, last)
  local count = 0
  for start = first, last, CHUNK do
    count = count + redis.call(command, key, unpack(words, start, math.min(last, start + CHUNK - 1)))
  end
  return count
end

-- A script that fails half way is not rolled back, so there is no cursor until it has finished.
-- A full Redis judges a script by its first write. It lets one that starts by deleting run to the end,
-- so clearing frees space. It refuses one that starts with SET, before anything has changed.
if clear then
  redis.call('UNLINK', cursor_key)
  local keys = redis.call('HKEYS', sizes_key)
  in_chunks('UNLINK', sizes_key, keys, 1, #keys)
  redis.call('UNLINK', sizes_key, players_key, tallies_key, parts_key, expiries_key)
else
  redis.call('SET', cursor_key, '')
end

-- Redis drops a board whose lifetime has ended, but not its size. A board that has gone before its time
-- keeps its size, so that the loss is noticed. Each new board tidies up after a few old ones.
local TIDIED = 4
local function forget_expired_boards()
  inspect('ZCARD', expiries_key) -- which discards a key of another type
  for _, board in ipairs(redis.call('ZRANGEBYSCORE', expiries_key, '-inf', now, 'LIMIT', 0, TIDIED)) do
    if redis.call('EXISTS', board) == 0 then
      redis.call('HDEL', sizes_key, board)
      redis.call('ZREM', expiries_key, board)
    end
  end
end

local new_boards = {}
for _, change in ipairs(changes) do
  local commands, key = change.commands, change.key
  local left = change.size - in_chunks(commands.remove, key, ARGV, change.removals, change.additions - 1)
  local size = left + in_chunks(commands.add, key, ARGV, change.additions, change.last)
  if size == 0 then
    redis.call('HDEL', sizes_key, key)
  elseif size ~= change.size then
    redis.call('HSET', sizes_key, key, size)
  end
  -- Redis deletes a key that is empty even for a moment, and its lifetime with it.
  if left == 0 and size > 0 and change.lifetime ~= '0' then
    redis.call('PEXPIRE', key, change.lifetime)
    if change.size == 0 then
      new_boards[#new_boards + 1] = change
    end
  end
end
for _, change in ipairs(new_boards) do
  forget_expired_boards()
  redis.call('ZADD', expiries_key, now + change.lifetime, change.key)
end

if to == '' then
  redis.call('DEL', cursor_key)
else
  redis.call('SET', cursor_key, to)
end
return 1
