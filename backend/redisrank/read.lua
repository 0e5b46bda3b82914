-- ARGV: whether boards run from the highest score down, whether ranks are shared, whether the tallies
-- are wanted, and then for each query its board, anchor, offset or user id, size, and the marker of
-- its period in an encoded player.
--
-- Returns the cursor, the tallies, and for each query six values: the board's size, the first position,
-- where that entry's ties start and end, the user ids, and the encoded players.
local descending, shared, wants_tallies = ARGV[1] == '1', ARGV[2] == '1', ARGV[3] == '1'
local AT_PLAYER, AT_MIDDLE, AT_BOTTOM = '1', '2', '3'
local TIE_BREAK_LENGTH, TIE_PREFIX_LENGTH = 24, 8
local RANGE = descending and 'ZREVRANGE' or 'ZRANGE'
local RANK = descending and 'ZREVRANK' or 'ZRANK'
local NONE = {}

local cursor = read_cursor()
local reply = { cursor, NONE }
if wants_tallies then
  reply[2] = redis.call('HGETALL', tallies_key)
  if not is_whole(tallies_key, #reply[2] / 2) then
    reply[1] = ''
  end
end

local totals = {}
local function total_of(board)
  local total = totals[board]
  if not total then
    total = redis.call('ZCARD', board)
    totals[board] = total
    if not is_whole(board, total) then
      reply[1] = ''
    end
  end
  return total
end

-- Returns a player's position on a board, and the player; or nothing.
local function find(board, user, marker)
  local player = redis.call('HGET', players_key, user)
  local _, last = string.find(player or '', marker, 1, true)
  if last and last < string.find(player, '\n', 1, true) then
    return redis.call(RANK, board, string.sub(player, last + 1, last + TIE_BREAK_LENGTH) .. user), player
  end
end

-- Returns the bounds of the run of entries that tie with the one at a position. ZLEXCOUNT cannot say,
-- as it assumes one score throughout, so this searches among the entries with that score.
local function ties_at(board, position)
  local entry = redis.call(RANGE, board, position, position, 'WITHSCORES')
  local prefix, score = string.sub(entry[1], 1, TIE_PREFIX_LENGTH), entry[2]
  local function first_where(tied, low, high)
    while low < high do
      local middle = math.floor((low + high) / 2)
      if (string.sub(redis.call(RANGE, board, middle, middle)[1], 1, TIE_PREFIX_LENGTH) == prefix) == tied then
        high = middle
      else
        low = middle + 1
      end
    end
    return low
  end
  local better = descending and redis.call('ZCOUNT', board, '(' .. score, '+inf')
    or redis.call('ZCOUNT', board, '-inf', '(' .. score)
  local equal = redis.call('ZCOUNT', board, score, score)
  return first_where(true, better, position), first_where(false, position + 1, better + equal)
end

local function answer(board, anchor, argument, size, marker)
  local total, start, player = total_of(board), nil, nil
  if anchor == AT_PLAYER then
    start, player = find(board, argument, marker)
    start = start and math.max(0, math.min(start - math.floor(size / 2), total - size))
  elseif anchor == AT_MIDDLE then
    start = math.floor(math.max(0, total - 1) / 2)
  elseif anchor == AT_BOTTOM then
    start = math.max(0, total - size)
  else
    start = tonumber(argument)
  end
  if not start or start >= total or size == 0 then
    return total, 0, 0, 0, false, false
  end

  local tie_start, tie_end = start, start + 1
  if shared then
    tie_start, tie_end = ties_at(board, start)
  end
  if player and size == 1 then
    return total, start, tie_start, tie_end, false, player
  end
  local users = redis.call(RANGE, board, start, math.min(total, start + size) - 1)
  for i = 1, #users do
    users[i] = string.sub(users[i], TIE_BREAK_LENGTH + 1)
  end
  return total, start, tie_start, tie_end, users, read_players(users, 1, #users)
end

local n = 2
for i = 4, #ARGV, 5 do
  reply[n + 1], reply[n + 2], reply[n + 3], reply[n + 4], reply[n + 5], reply[n + 6] =
    answer(ARGV[i], ARGV[i + 1], ARGV[i + 2], tonumber(ARGV[i + 3]), ARGV[i + 4])
  n = n + 6
end
return reply
