this does not parse
