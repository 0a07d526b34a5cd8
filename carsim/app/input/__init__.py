"""From keys, sticks and buttons to Controls."""
