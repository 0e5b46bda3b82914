# Stage v4: many games, with daily, weekly, monthly and season boards. The keys of v3.yaml apply too.
stage: v4

# When the days of a new game begin, unless it names its own zone.
timezone: Asia/Shanghai

auth:
  # What a game's own server submits with. Unset, it is generated; the console shows it.
  # server_key: another-long-random-string

  # Whether anyone may register as a user. Otherwise only the server key can create users.
  signup: true

  # How long a player token lasts. One that is still valid can renew itself.
  token_lifetime: 720h

limits:
  # How many accounts people may make themselves.
  accounts: 500000

cors:
  # The sites whose pages may call the API from a browser; "*" is any.
  origins: []
  # origins: [https://game.example.com]
