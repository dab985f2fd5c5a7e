"""Each lesson's exercises, with their solutions. Reading them spoils the answers."""
