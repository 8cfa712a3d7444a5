"""Every option, declared once: flags, config keys, keywords and HTTP fields derive from it."""
