"""What an environment and its verifier agree on."""

DATA_OBJECTS = "urn:agentenv:data-objects/v1"

# The seed and the checks are spelled for this home, which is that of agentenv's computer.
SEED_HOME = "/home/user"

# Here an environment answers a verifier's requests for content.
CONTENT_PATH = "/agentenv/ext/content"

# Where checks read folders, links or modes, the graded files have this one more, which lists them.
LAYOUT_FILE = ".rea/layout.json"
