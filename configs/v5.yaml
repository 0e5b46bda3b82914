# Stage v5: any number of instances on one database, behind nginx.conf. The keys of v4.yaml apply too.
# Give each its own port: ladder --config v5.yaml --listen 127.0.0.1:8081
stage: v5

# The address of nginx, for QR codes and personal links.
# public_url: https://scores.example.com

# The address that nginx connects from. Without it, everyone shares the limits of that one address.
# Whoever can connect from here can claim any address, so list nothing but your proxies.
trusted_proxies: [127.0.0.1]

# Private servers serve just one instance. For more, set both URLs, the same on each.
redis:
  # url: redis://:password@localhost:6379/0

postgres:
  # url: postgres://ladder:password@localhost:5432/ladder?sslmode=verify-full

live:
  # Open streams on each instance. Leave room for the watchers of one that fails.
  max_connections: 5000
