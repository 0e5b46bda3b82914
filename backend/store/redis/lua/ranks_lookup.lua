-- ARGV: how many parts are wanted, their fields, and then the ids of tallies.
-- Returns the cursor, the encoded parts and the encoded tallies.
local cursor, last_part = read_cursor(), 1 + tonumber(ARGV[1])

local function read(key, first, last)
  if first <= last then
    checked_size('HLEN', key)
  end
  return read_fields(key, ARGV, first, last)
end

local parts, tallies = read(parts_key, 2, last_part), read(tallies_key, last_part + 1, #ARGV)
return { damaged and '' or cursor, parts, tallies }
