exclude-customers: [staff@example.org]
hide: [OLD]
pins: [{for: C, products: [B]}]
