-- KEYS[3] is a draft of the set. ARGV: its stamp, its size, and the copy's lifetime.
local draft_key, stamp, size, lifetime = KEYS[3], ARGV[1], tonumber(ARGV[2]), ARGV[3]

if redis.call('SCARD', draft_key) ~= size then -- another instance has just put the same draft in place
  redis.call('UNLINK', draft_key)
  return 0
end
redis.call('UNLINK', set_key)
if size > 0 then
  redis.call('RENAME', draft_key, set_key)
end
set_label(stamp, lifetime)
return 1
