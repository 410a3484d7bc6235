exclude-products: [POST]
pins: [{for: C, products: [B]}]
events: {keep: [device]}
