"""Entry points for MCP clients, coding agents, pre-commit, GitHub Actions and notebooks."""
