#!/bin/sh
# Records the version, and dates the newest section of the changelog.
echo "$1" > VERSION
sed -i.bak "s/^## Unreleased/## $1 ($(date +%F))/" CHANGELOG.md && rm CHANGELOG.md.bak
