-- ARGV: whether boards run from the highest score down, whether ranks are shared, how many parts each player
-- is read with, their keys, and then for each query its board, its anchor, that anchor's argument, its size,
-- the marker of its period in an encoded player, and whether its rows are groups. The argument is an offset,
-- an id, or for a key "OFFSET SCORE MEMBER".
--
-- Returns the cursor, and for each query seven values: the board's size, the first position, where that
-- entry's ties start and end, the ids on a line each, the encoded rows and then their parts joined, and the
-- count ahead of a key.
local descending, shared = ARGV[1] == '1', ARGV[2] == '1'
local first_part, last_part = 4, 3 + tonumber(ARGV[3])
local AT_PLAYER, AT_MIDDLE, AT_BOTTOM, AT_KEY = '1', '2', '3', '4'
local TIE_BREAK_LENGTH, TIE_PREFIX_LENGTH = 24, 8
local RANGE = descending and 'ZREVRANGE' or 'ZRANGE'
local RANK = descending and 'ZREVRANK' or 'ZRANK'
local NO_PART = '\0'

local reply = { read_cursor() }

local sizes = {}
local function size_of(command, key)
  sizes[key] = sizes[key] or checked_size(command, key)
  return sizes[key]
end

-- Returns the position on a board of a player or a group, and its value in the hash of rows; or nothing.
local function find(board, rows_key, id, marker)
  local row = redis.call('HGET', rows_key, id)
  local _, last = string.find(row or '', marker, 1, true)
  if last and last < string.find(row, '\n', 1, true) then
    return redis.call(RANK, board, string.sub(row, last + 1, last + TIE_BREAK_LENGTH) .. id), row
  end
end

-- Returns the parts of each user, joined.
local function read_parts(users)
  size_of('HLEN', parts_key)
  local fields = {}
  for _, user in ipairs(users) do
    for i = first_part, last_part do
      fields[#fields + 1] = user .. '\n' .. ARGV[i]
    end
  end
  local parts = read_fields(parts_key, fields, 1, #fields)
  for i = 1, #fields do
    parts[i] = parts[i] or NO_PART
  end
  return table.concat(parts)
end

-- Compares by bytes, as Redis does; Lua's own < follows the server's locale.
local function sorts_before(a, b)
  for i = 1, math.min(#a, #b) do
    local x, y = string.byte(a, i), string.byte(b, i)
    if x ~= y then
      return x < y
    end
  end
  return #a < #b
end

-- Returns whether, of two members with the same score, the first has the better rank.
local function is_ahead(a, b)
  if descending then
    return sorts_before(b, a)
  end
  return sorts_before(a, b)
end

-- Returns how many entries are ahead of a key. ZLEXCOUNT cannot say, as it assumes one score
-- throughout, so this searches among the entries with the key's score.
local function count_ahead(board, score, member)
  local low = descending and redis.call('ZCOUNT', board, '(' .. score, '+inf')
    or redis.call('ZCOUNT', board, '-inf', '(' .. score)
  local high = low + redis.call('ZCOUNT', board, score, score)
  if member == '' then
    return descending and high or low
  end
  while low < high do
    local middle = math.floor((low + high) / 2)
    local other = redis.call(RANGE, board, middle, middle)[1]
    if is_ahead(other, member) then
      low = middle + 1
    else
      high = middle
    end
  end
  return low
end

-- Returns the bounds of the run of entries that tie with the one at a position.
local function ties_at(board, position)
  local entry = redis.call(RANGE, board, position, position, 'WITHSCORES')
  local prefix = string.sub(entry[1], 1, TIE_PREFIX_LENGTH)
  local a, b = count_ahead(board, entry[2], prefix), count_ahead(board, entry[2], prefix .. '~')
  return math.min(a, b), math.max(a, b)
end

local function answer(board, anchor, argument, size, marker, holds_groups)
  local rows_key, with_parts = players_key, first_part <= last_part
  if holds_groups then
    rows_key, with_parts = tallies_key, false
    size_of('HLEN', tallies_key)
  end
  local total, ahead, start, row = size_of('ZCARD', board), 0, nil, nil
  if anchor == AT_PLAYER then
    start, row = find(board, rows_key, argument, marker)
    start = start and math.max(0, math.min(start - math.floor(size / 2), total - size))
  elseif anchor == AT_KEY then
    local offset, score, member = string.match(argument, '^(%S+) (%S+) (.*)$')
    ahead = count_ahead(board, score, member)
    start = math.max(0, ahead + tonumber(offset))
  elseif anchor == AT_MIDDLE then
    start = math.floor(math.max(0, total - 1) / 2)
  elseif anchor == AT_BOTTOM then
    start = math.max(0, total - size)
  else
    start = tonumber(argument)
  end
  if not start or start >= total or size == 0 then
    return total, 0, 0, 0, false, false, ahead
  end

  local tie_start, tie_end = start, start + 1
  if shared and not holds_groups then
    tie_start, tie_end = ties_at(board, start)
  end
  if row and size == 1 and not with_parts then
    return total, start, tie_start, tie_end, false, row, ahead
  end
  local ids = redis.call(RANGE, board, start, math.min(total, start + size) - 1)
  for i = 1, #ids do
    ids[i] = string.sub(ids[i], TIE_BREAK_LENGTH + 1)
  end
  -- Two strings cost far less to send than two lists. A missing row is false, and cannot be joined.
  local whole, rows = pcall(table.concat, read_fields(rows_key, ids, 1, #ids))
  if whole and with_parts then
    rows = rows .. read_parts(ids)
  end
  return total, start, tie_start, tie_end, table.concat(ids, '\n'), whole and rows, ahead
end

local n = 1
for i = last_part + 1, #ARGV, 6 do
  reply[n + 1], reply[n + 2], reply[n + 3], reply[n + 4], reply[n + 5], reply[n + 6], reply[n + 7] =
    answer(ARGV[i], ARGV[i + 1], ARGV[i + 2], tonumber(ARGV[i + 3]), ARGV[i + 4], ARGV[i + 5] == '1')
  n = n + 7
end
if damaged then
  reply[1] = ''
end
return reply
