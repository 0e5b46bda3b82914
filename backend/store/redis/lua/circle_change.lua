-- ARGV: the stamps before and after, whether the member joins, the member, and the copy's lifetime.
local before, after, joins, member, lifetime = ARGV[1], ARGV[2], ARGV[3] == '1', ARGV[4], ARGV[5]

if not is_copy_of(before) then
  redis.call('UNLINK', set_key, label_key)
  if before ~= '' then -- which is the stamp of a circle that has never had a member
    return 0
  end
end
redis.call(joins and 'SADD' or 'SREM', set_key, member)
set_label(after, lifetime)
return 1
