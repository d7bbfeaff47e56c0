resource "terraform_data" "database" {}

resource "terraform_data" "archive" {}
