# This block was called "database" in Before.
resource "terraform_data" "orders_database" {}

# Someone made this by hand. Its id is "photos".
resource "terraform_data" "bucket" {}

# Before also has "archive", which another team takes over.
