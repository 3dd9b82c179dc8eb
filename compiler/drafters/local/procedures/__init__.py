"""Steps and formats that the person dictated or confirmed."""
