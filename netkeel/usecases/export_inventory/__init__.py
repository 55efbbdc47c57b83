"""The inventory, as other tools read it. No login or secret is part of it."""
