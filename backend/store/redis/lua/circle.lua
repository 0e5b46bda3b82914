-- The start of every script on a circle.
local set_key, label_key = KEYS[1], KEYS[2]

local function label_for(stamp)
  return stamp .. ' ' .. redis.call('SCARD', set_key)
end

-- Returns whether the set is all that was copied with a stamp.
local function is_copy_of(stamp)
  return redis.call('GET', label_key) == label_for(stamp)
end

local function set_label(stamp, lifetime)
  redis.call('PEXPIRE', set_key, lifetime)
  redis.call('SET', label_key, label_for(stamp), 'PX', lifetime)
end

