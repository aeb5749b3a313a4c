"""The reasons why an agent's statement, or its log, could not be checked."""
