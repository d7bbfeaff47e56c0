resource "terraform_data" "key" {
  triggers_replace = "2026"
}

resource "terraform_data" "certificate" {
  triggers_replace = terraform_data.key.id
}

resource "terraform_data" "website" {
  input = terraform_data.certificate.id
}
