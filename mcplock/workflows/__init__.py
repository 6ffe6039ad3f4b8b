"""What the commands do, with no terminal in sight: configs and servers in, reports and locks out."""
