"""The page on which people check and correct the labels of a folder of photos."""
