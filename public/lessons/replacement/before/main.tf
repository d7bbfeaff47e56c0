# Changing input updates a terraform_data in place.
# Changing triggers_replace makes a new one, as
# changing the image of a real server does.

resource "terraform_data" "server" {
  input            = "small"
  triggers_replace = "ubuntu-22"
}

resource "terraform_data" "dns_record" {
  input = terraform_data.server.id
}
