resource "terraform_data" "old_server" {}
