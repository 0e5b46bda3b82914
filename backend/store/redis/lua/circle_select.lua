-- ARGV: a stamp, whether all members are wanted, and otherwise the candidates.
-- Returns those who are in the set, or nil if it is not the copy with that stamp.
if not is_copy_of(ARGV[1]) then
  return false
end
if ARGV[2] == '1' then
  return redis.call('SMEMBERS', set_key)
end
local members = {}
for i = 3, #ARGV do
  if redis.call('SISMEMBER', set_key, ARGV[i]) == 1 then
    members[#members + 1] = ARGV[i]
  end
end
return members
