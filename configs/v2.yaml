# Stage v2: one shared quiz, kept in JSON files. Every value here is the default.
stage: v2
listen: ":8080"

# Holds scores.json, its backup, the journal and the admin token. Back this directory up.
data: ./ladder-data

# The quiz's zone, fixed when it is first created. Times in sheets are read and written in it.
timezone: Asia/Shanghai

# What the QR code leads to. Unset, it is this machine's address on the LAN.
# public_url: https://scores.example.com

auth:
  # Unset, a token is generated once and kept in the data directory.
  # admin_token: a-long-random-string
  # Lets staff sign in with their work accounts. See docs/sign-in.md.
  # oidc:
  #   issuer: https://login.example.com/realms/staff
  #   client_id: ladder
  #   client_secret: from-the-provider

# Behind a proxy, its address or range. Only then is its X-Forwarded-For believed.
trusted_proxies: []

# What callers without a key may add: see docs/limits.md.
limits:
  enabled: true # false lifts them all
  people_per_address: 10000
  round_players: 100000
  round_mb: 0 # 0 is 250 at v2, which keeps every score in memory, and 1000 from v3

log:
  level: info # debug, info, warn or error
  format: text # or json
