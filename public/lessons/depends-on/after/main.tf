resource "terraform_data" "role" {
  input = "app"
}

# Lets the role read the storage bucket.
resource "terraform_data" "permission" {
  input = terraform_data.role.id
}

# Reads the bucket as soon as it starts.
resource "terraform_data" "app" {
  input = terraform_data.role.id
}
