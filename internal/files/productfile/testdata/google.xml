<?xml version="1.0"?>
<rss version="2.0" xmlns:g="http://base.google.com/ns/1.0">
<channel><title>Shop</title><link>https://example.org</link>
<item><g:id>TEE-S</g:id><title>Tee</title><link>https://example.org/tee</link><g:gtin>0000000000017</g:gtin>
<g:price>10.00 USD</g:price><g:availability>in stock</g:availability><g:item_group_id>TEE</g:item_group_id></item>
<item><g:id>MUG</g:id><title>Mug</title><link>https://example.org/mug</link>
<g:price>9.00 USD</g:price><g:availability>out of stock</g:availability></item>
</channel></rss>
