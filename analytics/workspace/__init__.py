"""The user's private folder: stored studies, pinned findings, accounts and a disposable cache."""
