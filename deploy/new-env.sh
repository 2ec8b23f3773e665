#!/bin/sh
# Writes the secrets that docker-compose.yml needs to .env in the current folder: new-env.sh [ADMIN_EMAIL]
set -eu

if [ -e .env ]; then
    echo ".env exists. It stays, because stored data can be read only with the secrets in it." >&2
    exit 1
fi

random() {
    od -An -N24 -tx1 /dev/urandom | tr -d ' \n'
}

umask 077
cat >.env <<END
POSTGRES_PASSWORD=$(random)
RUNJURY_SECRET_KEY=$(random)
RUNJURY_BOOTSTRAP_KEY=$(random)
RUNJURY_BOOTSTRAP_ADMIN=${1:-admin@example.com}:$(random)
END
echo "Wrote .env. Sign in with RUNJURY_BOOTSTRAP_ADMIN (email:password); the API key is RUNJURY_BOOTSTRAP_KEY."
