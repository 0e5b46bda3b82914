-- ARGV: whether boards run from the highest score down, whether ranks are shared, how many parts each player
-- is read with, their keys, and then series of queries that differ only in their arguments. A series is its
-- board, the board's period, whether its rows are groups, the anchor, the size, how many arguments follow, and
-- those. An argument is an offset, an id, or for a key "OFFSET SCORE MEMBER".
--
-- Returns the cursor, and for each series the board's size and then for each query:
--   for a key, the count ahead of it;
--   the first position, or false for an empty window, of which nothing more is said;
--   where ranks are shared, where the first entry's ties start and end;
--   the ids on a line each, or false for just the one that was asked for;
--   the encoded rows and then their parts, joined.
local descending, shared = ARGV[1] == '1', ARGV[2] == '1'
local first_part, last_part = 4, 3 + ARGV[3]
local AT_PLAYER, AT_MIDDLE, AT_BOTTOM, AT_KEY = '1', '2', '3', '4'
local TIE_BREAK_LENGTH, TIE_PREFIX_LENGTH = 18, 6
local RANGE = descending and 'ZREVRANGE' or 'ZRANGE'
local RANK = descending and 'ZREVRANK' or 'ZRANK'
local NO_PART = '\0'
-- As in ranking.TieBounds, this sorts after whatever follows a member's prefix.
local AFTER_ALL = '\255\255\255\255\255\255\255\255\255\255\255\255\255'

local call, byte, sub, format, concat = redis.call, string.byte, string.sub, string.format, table.concat
local floor, min, max = math.floor, math.min, math.max

local reply, length = { read_cursor() }, 1
local function put(value)
  length = length + 1
  reply[length] = value
end

local sizes = {}
local function size_of(command, key)
  sizes[key] = sizes[key] or checked_size(command, key)
  return sizes[key]
end

-- Returns the members from one position to another. Redis would format the numbers as floats, which is slow.
local function members(board, first, last, ...)
  return call(RANGE, board, format('%d', first), format('%d', last), ...)
end

-- codec_index.go describes the index that a row starts with.
local HAS_MORE, IS_EMPTY, IS_DATED, SAME_TIE_BREAK, SHORT_TIE_BREAK = 1, 2, 4, 8, 16
local SHORT_LENGTH = 9
local NO_TIME_SPENT = descending and '\0\0\0\0\0\0' or '\255\255\255\255\255\255'
local SEQ_HIGH = descending and '\255\255\255' or '\0\0\0'

local function has(flags, flag)
  return flags % (flag + flag) >= flag
end

-- Returns the member that a player or a group has on a period's boards, or nothing.
local function member_of(id, row, period)
  local at, tie_break_at, is_short = 1, 1, false
  repeat
    local flags, name_length = byte(row, at, at + 1)
    if not flags or has(flags, IS_EMPTY) then
      return
    end
    at = at + 1
    local found = period == 'alltime'
    if has(flags, IS_DATED) and name_length then
      found = name_length == #period and sub(row, at + 1, at + name_length) == period
      at = at + 1 + name_length
    end
    if not has(flags, SAME_TIE_BREAK) then
      tie_break_at, is_short = at, has(flags, SHORT_TIE_BREAK)
      at = at + (is_short and SHORT_LENGTH or TIE_BREAK_LENGTH)
    end
    if found and is_short then
      local reached_at, seq_low = sub(row, tie_break_at, tie_break_at + 5), sub(row, tie_break_at + 6, tie_break_at + 8)
      return NO_TIME_SPENT .. reached_at .. SEQ_HIGH .. seq_low .. id
    elseif found then
      return sub(row, tie_break_at, tie_break_at + TIE_BREAK_LENGTH - 1) .. id
    end
  until not has(flags, HAS_MORE)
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
  return concat(parts)
end

-- Compares by bytes, as Redis does; Lua's own < follows the server's locale.
local function sorts_before(a, b)
  for i = 1, min(#a, #b) do
    local x, y = byte(a, i), byte(b, i)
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
  local low = descending and call('ZCOUNT', board, '(' .. score, '+inf')
    or call('ZCOUNT', board, '-inf', '(' .. score)
  local high = low + call('ZCOUNT', board, score, score)
  if member == '' then
    return descending and high or low
  end
  while low < high do
    local middle = floor((low + high) / 2)
    local other = members(board, middle, middle)[1]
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
  local entry = members(board, position, position, 'WITHSCORES')
  local prefix = sub(entry[1], 1, TIE_PREFIX_LENGTH)
  local a, b = count_ahead(board, entry[2], prefix), count_ahead(board, entry[2], prefix .. AFTER_ALL)
  return min(a, b), max(a, b)
end

-- Returns where a query's window starts, or nothing if its player is not on the board.
local function start_of(series, argument, row)
  local anchor, size, total = series.anchor, series.size, series.total
  if anchor == AT_PLAYER then
    local member = row and member_of(argument, row, series.period)
    local position = member and call(RANK, series.board, member)
    return position and max(0, min(position - floor(size / 2), total - size))
  elseif anchor == AT_KEY then
    local offset, score, member = string.match(argument, '^(%S+) (%S+) (.*)$')
    local ahead = count_ahead(series.board, score, member)
    put(ahead)
    return max(0, ahead + offset)
  elseif anchor == AT_MIDDLE then
    return floor(max(0, total - 1) / 2)
  elseif anchor == AT_BOTTOM then
    return max(0, total - size)
  end
  return tonumber(argument)
end

-- Answers one query. The row is that of the player or the group that it is anchored at.
local function answer(series, argument, row)
  local start = start_of(series, argument, row)
  if not start or start >= series.total or series.size == 0 then
    return put(false)
  end
  put(start)
  if shared and not series.holds_groups then
    local tie_start, tie_end = ties_at(series.board, start)
    put(tie_start)
    put(tie_end)
  end
  local with_parts = first_part <= last_part and not series.holds_groups
  if row and series.size == 1 and not with_parts then
    put(false)
    return put(row)
  end
  local ids = members(series.board, start, min(series.total, start + series.size) - 1)
  for i = 1, #ids do
    ids[i] = sub(ids[i], TIE_BREAK_LENGTH + 1)
  end
  -- Two strings cost far less to send than two lists. A missing row is false, and cannot be joined.
  local whole, rows = pcall(concat, read_fields(series.rows_key, ids, 1, #ids))
  if whole and with_parts then
    rows = rows .. read_parts(ids)
  end
  put(concat(ids, '\n'))
  put(whole and rows)
end

local HEADER = 6
local at = last_part + 1
while at <= #ARGV do
  local holds_groups = ARGV[at + 2] == '1'
  if holds_groups then
    size_of('HLEN', tallies_key)
  end
  local series = {
    board = ARGV[at],
    period = ARGV[at + 1],
    holds_groups = holds_groups,
    rows_key = holds_groups and tallies_key or players_key,
    anchor = ARGV[at + 3],
    size = tonumber(ARGV[at + 4]),
    total = size_of('ZCARD', ARGV[at]),
  }
  put(series.total)
  local first = at + HEADER
  at = first + ARGV[at + 5]
  local rows = series.anchor == AT_PLAYER and read_fields(series.rows_key, ARGV, first, at - 1)
  for i = first, at - 1 do
    answer(series, ARGV[i], rows and rows[i - first + 1])
  end
end
if damaged then
  reply[1] = ''
end
return reply
