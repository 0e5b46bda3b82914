-- ARGV: the cursor that the update starts at, the one that it ends at, whether to clear the game first,
-- a counted list of the boards that change, one of the groups whose tallies change, and then one for
-- each command. Returns 1, or 0 if the cursor is somewhere else.
local from, to, clear = ARGV[1], ARGV[2], ARGV[3] == '1'
local boards_first = 5
local boards_last = boards_first + tonumber(ARGV[4]) - 1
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
  redis.call('UNLINK', sizes_key, players_key, tallies_key)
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

local new_period = false
for i = boards_first, boards_last do
  local is_new = note_size(ARGV[i], redis.call('ZCARD', ARGV[i]))
  new_period = new_period or is_new and string.find(ARGV[i], ':global:', 1, true) ~= nil
end
if new_period then -- a rare moment, and so the one to forget the boards that have expired
  for _, key in ipairs(redis.call('HKEYS', sizes_key)) do
    local is_dated = string.find(key, '%d$') ~= nil
    if is_dated and redis.call('EXISTS', key) == 0 then
      redis.call('HDEL', sizes_key, key)
    end
  end
end

if to == '' then
  redis.call('DEL', cursor_key)
else
  redis.call('SET', cursor_key, to)
end
return 1
