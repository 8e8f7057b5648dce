"""Pure helpers for any text: lines, words, dates, versions, tokens and secrets."""
