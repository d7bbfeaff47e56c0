module "platform" {
  source = "./platform"
}

resource "terraform_data" "shop" {
  depends_on = [module.platform]
}
