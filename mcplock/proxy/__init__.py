"""The enforcing stdio proxy: the guard between two real streams."""
