<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- Written by shardsim: 64 devices, NVLink domains of 8 at 450 GB/s, a 400 Gb/s NIC each.
     A host's speed is its dense bf16 peak, and a link has the rate that traffic gets.
     The link "hop" is free, and only steers the routing.
     Hosts inherit the properties of their zones. -->
<platform version="4.1">
<zone id="world" routing="Full">
  <prop id="name" value="H100 SXM"/>
  <prop id="flops_fp32" value="67 TFLOP/s"/>
  <prop id="flops_tf32" value="494500000000000"/>
  <prop id="flops_fp8" value="1.979e+15"/>
  <prop id="memory" value="85520809984"/>
  <prop id="runtime_memory" value="1.50 GB"/>
  <prop id="memory_bandwidth" value="3.35 TB/s"/>
  <prop id="rated_power" value="700 W"/>
  <prop id="min_power_limit" value="200 W"/>
  <prop id="static_power" value="120 W"/>
  <prop id="min_voltage_share" value="0.75"/>
  <prop id="sustained_clock" value="0.77"/>
  <prop id="attention_relief" value="0.282"/>
  <prop id="clock_spread" value="0.00556"/>
  <prop id="matmul_efficiency" value="0.778"/>
  <prop id="fp8_matmul_efficiency" value="0.78"/>
  <prop id="blockwise_matmul_efficiency" value="0.672"/>
  <prop id="unaligned_efficiency" value="0.632"/>
  <prop id="accumulation_share" value="0.323"/>
  <prop id="scan_efficiency" value="0.561"/>
  <prop id="strided_element_time" value="4.19e-10"/>
  <prop id="memory_efficiency" value="0.91"/>
  <prop id="matmul_memory_efficiency" value="0.861"/>
  <prop id="norm_efficiency" value="0.848"/>
  <prop id="softmax_efficiency" value="0.697"/>
  <prop id="activation_efficiency" value="0.848"/>
  <prop id="embedding_efficiency" value="0.857"/>
  <prop id="optimizer_efficiency" value="0.848"/>
  <prop id="flash1_efficiency" value="0.226"/>
  <prop id="flash2_efficiency" value="0.419"/>
  <prop id="vendor_attention_efficiency" value="0.73"/>
  <prop id="attention_backward_efficiency" value="0.843"/>
  <prop id="flash1_startup_keys" value="132"/>
  <prop id="flash2_startup_keys" value="210"/>
  <prop id="vendor_attention_startup_keys" value="418"/>
  <prop id="flash2_tail_tiles" value="0.822"/>
  <prop id="vendor_attention_tail_tiles" value="0.165"/>
  <prop id="flash1_reload_share" value="0.178"/>
  <prop id="flash2_softmax_share" value="0.185"/>
  <prop id="vendor_attention_softmax_share" value="0.232"/>
  <prop id="head_dim_multiple" value="32"/>
  <prop id="compute_units" value="132"/>
  <prop id="tile" value="128"/>
  <prop id="tile_latency" value="654 ns"/>
  <prop id="tile_bandwidth" value="24.2 TB/s"/>
  <prop id="kernel_latency" value="1.05 us"/>
  <prop id="matmul_latency" value="1.73 us"/>
  <prop id="collective_latency" value="5.20 us"/>
  <prop id="collective_share" value="0.138"/>
  <prop id="overlap_efficiency" value="0.569"/>
  <prop id="nccl.all_to_all" value="pxn"/>
  <prop id="nccl.tree_efficiency" value="0.72"/>
  <prop id="nccl.nvls_efficiency" value="0.849"/>
  <prop id="nccl.ll_efficiency" value="0.388"/>
  <prop id="nccl.ll128_efficiency" value="0.7"/>
  <prop id="nccl.nvls_latency" value="31.5 us"/>
  <prop id="nccl.step_latency" value="1e-07"/>
  <prop id="nccl.simple_trips" value="2.81"/>
  <prop id="nccl.chunk_latency" value="10.6 us"/>
  <prop id="nccl.copy_bandwidth" value="1.35 TB/s"/>
  <prop id="nccl.peer_latency" value="4.16 us"/>
  <prop id="nccl.peer_bandwidth" value="24.9 GB/s"/>
  <prop id="nccl.light_occupancy" value="0.5"/>
  <prop id="dispatch_efficiency" value="0.908"/>
  <prop id="dispatch_latency" value="40.2 us"/>
  <prop id="deepep_sm_bandwidth" value="26 GB/s"/>
  <prop id="deepepv2_sm_bandwidth" value="70 GB/s"/>
  <prop id="hybridep_sm_bandwidth" value="70 GB/s"/>
  <prop id="deepep_copy_time" value="170 ns"/>
  <prop id="deepepv2_copy_time" value="6e-08"/>
  <prop id="hybridep_copy_time" value="6e-08"/>
  <prop id="deepep_relay_latency" value="108 us"/>
  <prop id="deepepv2_relay_latency" value="15.9 us"/>
  <prop id="hybridep_relay_latency" value="226 us"/>
  <prop id="host_devices" value="8"/>
  <prop id="host_bandwidth" value="50 GB/s"/>
  <prop id="host_memory" value="2199023255552"/>
  <prop id="host_memory_bandwidth" value="614 GB/s"/>
  <prop id="host_optimizer_bandwidth" value="265 GB/s"/>
  <prop id="nvme_bandwidth" value="28 GB/s"/>
  <zone id="empty" routing="None"/>
  <link id="hop" bandwidth="1000EBps" latency="0s" sharing_policy="FATPIPE"/>
  <link id="nvlink0" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink1" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink2" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink3" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink4" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink5" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink6" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink7" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink8" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink9" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink10" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink11" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink12" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink13" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink14" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink15" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink16" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink17" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink18" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink19" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink20" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink21" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink22" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink23" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink24" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink25" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink26" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink27" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink28" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink29" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink30" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink31" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink32" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink33" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink34" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink35" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink36" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink37" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink38" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink39" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink40" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink41" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink42" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink43" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink44" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink45" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink46" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink47" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink48" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink49" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink50" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink51" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink52" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink53" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink54" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink55" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink56" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink57" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink58" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink59" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink60" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink61" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink62" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvlink63" bandwidth="377.55GBps" latency="0.347us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic0" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic1" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic2" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic3" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic4" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic5" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic6" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic7" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic8" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic9" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic10" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic11" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic12" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic13" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic14" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic15" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic16" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic17" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic18" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic19" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic20" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic21" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic22" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic23" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic24" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic25" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic26" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic27" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic28" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic29" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic30" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic31" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic32" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic33" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic34" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic35" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic36" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic37" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic38" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic39" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic40" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic41" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic42" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic43" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic44" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic45" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic46" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic47" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic48" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic49" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic50" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic51" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic52" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic53" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic54" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic55" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic56" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic57" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic58" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic59" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic60" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic61" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic62" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="nic63" bandwidth="47.85GBps" latency="1.06us" sharing_policy="SPLITDUPLEX"/>
  <link id="uplink0" bandwidth="1531.2GBps" latency="0.5us" sharing_policy="FATPIPE"/>
  <link id="uplink1" bandwidth="1531.2GBps" latency="0.5us" sharing_policy="FATPIPE"/>
  <link id="uplink2" bandwidth="1531.2GBps" latency="0.5us" sharing_policy="FATPIPE"/>
  <link id="uplink3" bandwidth="1531.2GBps" latency="0.5us" sharing_policy="FATPIPE"/>
  <link id="uplink4" bandwidth="1531.2GBps" latency="0.5us" sharing_policy="FATPIPE"/>
  <link id="uplink5" bandwidth="1531.2GBps" latency="0.5us" sharing_policy="FATPIPE"/>
  <link id="uplink6" bandwidth="1531.2GBps" latency="0.5us" sharing_policy="FATPIPE"/>
  <link id="uplink7" bandwidth="1531.2GBps" latency="0.5us" sharing_policy="FATPIPE"/>
  <link id="pcie0" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie1" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie2" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie3" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie4" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie5" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie6" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie7" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie8" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie9" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie10" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie11" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie12" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie13" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie14" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie15" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie16" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie17" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie18" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie19" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie20" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie21" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie22" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie23" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie24" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie25" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie26" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie27" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie28" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie29" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie30" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie31" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie32" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie33" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie34" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie35" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie36" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie37" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie38" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie39" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie40" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie41" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie42" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie43" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie44" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie45" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie46" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie47" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie48" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie49" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie50" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie51" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie52" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie53" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie54" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie55" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie56" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie57" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie58" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie59" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie60" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie61" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie62" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="pcie63" bandwidth="50GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="memory0" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory1" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory2" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory3" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory4" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory5" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory6" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="memory7" bandwidth="614GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="nvme0" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme1" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme2" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme3" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme4" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme5" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme6" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="nvme7" bandwidth="28GBps" latency="0us" sharing_policy="SPLITDUPLEX"/>
  <link id="cpu0" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu1" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu2" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu3" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu4" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu5" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu6" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <link id="cpu7" bandwidth="265GBps" latency="0us" sharing_policy="SHARED"/>
  <zone id="pod0" routing="DijkstraCache">
    <host id="gpu0" speed="989Tf"><prop id="node" value="0"/></host>
    <host id="host_memory0" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="0"/></host>
    <host id="host_nvme0" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="0"/></host>
    <host id="host_cpu0" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="0"/></host>
    <host id="gpu1" speed="989Tf"><prop id="node" value="0"/></host>
    <host id="gpu2" speed="989Tf"><prop id="node" value="0"/></host>
    <host id="gpu3" speed="989Tf"><prop id="node" value="0"/></host>
    <host id="gpu4" speed="989Tf"><prop id="node" value="0"/></host>
    <host id="gpu5" speed="989Tf"><prop id="node" value="0"/></host>
    <host id="gpu6" speed="989Tf"><prop id="node" value="0"/></host>
    <host id="gpu7" speed="989Tf"><prop id="node" value="0"/></host>
    <host id="gpu8" speed="989Tf"><prop id="node" value="1"/></host>
    <host id="host_memory1" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="1"/></host>
    <host id="host_nvme1" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="1"/></host>
    <host id="host_cpu1" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="1"/></host>
    <host id="gpu9" speed="989Tf"><prop id="node" value="1"/></host>
    <host id="gpu10" speed="989Tf"><prop id="node" value="1"/></host>
    <host id="gpu11" speed="989Tf"><prop id="node" value="1"/></host>
    <host id="gpu12" speed="989Tf"><prop id="node" value="1"/></host>
    <host id="gpu13" speed="989Tf"><prop id="node" value="1"/></host>
    <host id="gpu14" speed="989Tf"><prop id="node" value="1"/></host>
    <host id="gpu15" speed="989Tf"><prop id="node" value="1"/></host>
    <host id="gpu16" speed="989Tf"><prop id="node" value="2"/></host>
    <host id="host_memory2" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="2"/></host>
    <host id="host_nvme2" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="2"/></host>
    <host id="host_cpu2" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="2"/></host>
    <host id="gpu17" speed="989Tf"><prop id="node" value="2"/></host>
    <host id="gpu18" speed="989Tf"><prop id="node" value="2"/></host>
    <host id="gpu19" speed="989Tf"><prop id="node" value="2"/></host>
    <host id="gpu20" speed="989Tf"><prop id="node" value="2"/></host>
    <host id="gpu21" speed="989Tf"><prop id="node" value="2"/></host>
    <host id="gpu22" speed="989Tf"><prop id="node" value="2"/></host>
    <host id="gpu23" speed="989Tf"><prop id="node" value="2"/></host>
    <host id="gpu24" speed="989Tf"><prop id="node" value="3"/></host>
    <host id="host_memory3" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="3"/></host>
    <host id="host_nvme3" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="3"/></host>
    <host id="host_cpu3" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="3"/></host>
    <host id="gpu25" speed="989Tf"><prop id="node" value="3"/></host>
    <host id="gpu26" speed="989Tf"><prop id="node" value="3"/></host>
    <host id="gpu27" speed="989Tf"><prop id="node" value="3"/></host>
    <host id="gpu28" speed="989Tf"><prop id="node" value="3"/></host>
    <host id="gpu29" speed="989Tf"><prop id="node" value="3"/></host>
    <host id="gpu30" speed="989Tf"><prop id="node" value="3"/></host>
    <host id="gpu31" speed="989Tf"><prop id="node" value="3"/></host>
    <host id="gpu32" speed="989Tf"><prop id="node" value="4"/></host>
    <host id="host_memory4" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="4"/></host>
    <host id="host_nvme4" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="4"/></host>
    <host id="host_cpu4" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="4"/></host>
    <host id="gpu33" speed="989Tf"><prop id="node" value="4"/></host>
    <host id="gpu34" speed="989Tf"><prop id="node" value="4"/></host>
    <host id="gpu35" speed="989Tf"><prop id="node" value="4"/></host>
    <host id="gpu36" speed="989Tf"><prop id="node" value="4"/></host>
    <host id="gpu37" speed="989Tf"><prop id="node" value="4"/></host>
    <host id="gpu38" speed="989Tf"><prop id="node" value="4"/></host>
    <host id="gpu39" speed="989Tf"><prop id="node" value="4"/></host>
    <host id="gpu40" speed="989Tf"><prop id="node" value="5"/></host>
    <host id="host_memory5" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="5"/></host>
    <host id="host_nvme5" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="5"/></host>
    <host id="host_cpu5" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="5"/></host>
    <host id="gpu41" speed="989Tf"><prop id="node" value="5"/></host>
    <host id="gpu42" speed="989Tf"><prop id="node" value="5"/></host>
    <host id="gpu43" speed="989Tf"><prop id="node" value="5"/></host>
    <host id="gpu44" speed="989Tf"><prop id="node" value="5"/></host>
    <host id="gpu45" speed="989Tf"><prop id="node" value="5"/></host>
    <host id="gpu46" speed="989Tf"><prop id="node" value="5"/></host>
    <host id="gpu47" speed="989Tf"><prop id="node" value="5"/></host>
    <host id="gpu48" speed="989Tf"><prop id="node" value="6"/></host>
    <host id="host_memory6" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="6"/></host>
    <host id="host_nvme6" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="6"/></host>
    <host id="host_cpu6" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="6"/></host>
    <host id="gpu49" speed="989Tf"><prop id="node" value="6"/></host>
    <host id="gpu50" speed="989Tf"><prop id="node" value="6"/></host>
    <host id="gpu51" speed="989Tf"><prop id="node" value="6"/></host>
    <host id="gpu52" speed="989Tf"><prop id="node" value="6"/></host>
    <host id="gpu53" speed="989Tf"><prop id="node" value="6"/></host>
    <host id="gpu54" speed="989Tf"><prop id="node" value="6"/></host>
    <host id="gpu55" speed="989Tf"><prop id="node" value="6"/></host>
    <host id="gpu56" speed="989Tf"><prop id="node" value="7"/></host>
    <host id="host_memory7" speed="1f"><prop id="role" value="host_memory"/><prop id="host" value="7"/></host>
    <host id="host_nvme7" speed="1f"><prop id="role" value="host_nvme"/><prop id="host" value="7"/></host>
    <host id="host_cpu7" speed="1f"><prop id="role" value="host_cpu"/><prop id="host" value="7"/></host>
    <host id="gpu57" speed="989Tf"><prop id="node" value="7"/></host>
    <host id="gpu58" speed="989Tf"><prop id="node" value="7"/></host>
    <host id="gpu59" speed="989Tf"><prop id="node" value="7"/></host>
    <host id="gpu60" speed="989Tf"><prop id="node" value="7"/></host>
    <host id="gpu61" speed="989Tf"><prop id="node" value="7"/></host>
    <host id="gpu62" speed="989Tf"><prop id="node" value="7"/></host>
    <host id="gpu63" speed="989Tf"><prop id="node" value="7"/></host>
    <router id="nvswitch0"/>
    <router id="leaf0"/>
    <router id="leaf1"/>
    <router id="leaf2"/>
    <router id="leaf3"/>
    <router id="leaf4"/>
    <router id="leaf5"/>
    <router id="leaf6"/>
    <router id="leaf7"/>
    <router id="nvswitch1"/>
    <router id="nvswitch2"/>
    <router id="nvswitch3"/>
    <router id="nvswitch4"/>
    <router id="nvswitch5"/>
    <router id="nvswitch6"/>
    <router id="nvswitch7"/>
    <router id="spine0"/>
    <route src="gpu0" dst="nvswitch0"><link_ctn id="nvlink0" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu0" dst="leaf0"><link_ctn id="pcie0" direction="UP"/><link_ctn id="nic0" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu0" dst="host_memory0"><link_ctn id="pcie0" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory0" dst="host_nvme0"><link_ctn id="nvme0" direction="DOWN"/><link_ctn id="memory0"/></route>
    <route src="host_memory0" dst="host_cpu0"><link_ctn id="cpu0"/><link_ctn id="memory0"/></route>
    <route src="gpu1" dst="nvswitch0"><link_ctn id="nvlink1" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu1" dst="leaf1"><link_ctn id="pcie1" direction="UP"/><link_ctn id="nic1" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu1" dst="host_memory0"><link_ctn id="pcie1" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu2" dst="nvswitch0"><link_ctn id="nvlink2" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu2" dst="leaf2"><link_ctn id="pcie2" direction="UP"/><link_ctn id="nic2" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu2" dst="host_memory0"><link_ctn id="pcie2" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu3" dst="nvswitch0"><link_ctn id="nvlink3" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu3" dst="leaf3"><link_ctn id="pcie3" direction="UP"/><link_ctn id="nic3" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu3" dst="host_memory0"><link_ctn id="pcie3" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu4" dst="nvswitch0"><link_ctn id="nvlink4" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu4" dst="leaf4"><link_ctn id="pcie4" direction="UP"/><link_ctn id="nic4" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu4" dst="host_memory0"><link_ctn id="pcie4" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu5" dst="nvswitch0"><link_ctn id="nvlink5" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu5" dst="leaf5"><link_ctn id="pcie5" direction="UP"/><link_ctn id="nic5" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu5" dst="host_memory0"><link_ctn id="pcie5" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu6" dst="nvswitch0"><link_ctn id="nvlink6" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu6" dst="leaf6"><link_ctn id="pcie6" direction="UP"/><link_ctn id="nic6" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu6" dst="host_memory0"><link_ctn id="pcie6" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu7" dst="nvswitch0"><link_ctn id="nvlink7" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu7" dst="leaf7"><link_ctn id="pcie7" direction="UP"/><link_ctn id="nic7" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu7" dst="host_memory0"><link_ctn id="pcie7" direction="UP"/><link_ctn id="memory0"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu8" dst="nvswitch1"><link_ctn id="nvlink8" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu8" dst="leaf0"><link_ctn id="pcie8" direction="UP"/><link_ctn id="nic8" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu8" dst="host_memory1"><link_ctn id="pcie8" direction="UP"/><link_ctn id="memory1"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory1" dst="host_nvme1"><link_ctn id="nvme1" direction="DOWN"/><link_ctn id="memory1"/></route>
    <route src="host_memory1" dst="host_cpu1"><link_ctn id="cpu1"/><link_ctn id="memory1"/></route>
    <route src="gpu9" dst="nvswitch1"><link_ctn id="nvlink9" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu9" dst="leaf1"><link_ctn id="pcie9" direction="UP"/><link_ctn id="nic9" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu9" dst="host_memory1"><link_ctn id="pcie9" direction="UP"/><link_ctn id="memory1"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu10" dst="nvswitch1"><link_ctn id="nvlink10" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu10" dst="leaf2"><link_ctn id="pcie10" direction="UP"/><link_ctn id="nic10" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu10" dst="host_memory1"><link_ctn id="pcie10" direction="UP"/><link_ctn id="memory1"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu11" dst="nvswitch1"><link_ctn id="nvlink11" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu11" dst="leaf3"><link_ctn id="pcie11" direction="UP"/><link_ctn id="nic11" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu11" dst="host_memory1"><link_ctn id="pcie11" direction="UP"/><link_ctn id="memory1"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu12" dst="nvswitch1"><link_ctn id="nvlink12" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu12" dst="leaf4"><link_ctn id="pcie12" direction="UP"/><link_ctn id="nic12" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu12" dst="host_memory1"><link_ctn id="pcie12" direction="UP"/><link_ctn id="memory1"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu13" dst="nvswitch1"><link_ctn id="nvlink13" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu13" dst="leaf5"><link_ctn id="pcie13" direction="UP"/><link_ctn id="nic13" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu13" dst="host_memory1"><link_ctn id="pcie13" direction="UP"/><link_ctn id="memory1"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu14" dst="nvswitch1"><link_ctn id="nvlink14" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu14" dst="leaf6"><link_ctn id="pcie14" direction="UP"/><link_ctn id="nic14" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu14" dst="host_memory1"><link_ctn id="pcie14" direction="UP"/><link_ctn id="memory1"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu15" dst="nvswitch1"><link_ctn id="nvlink15" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu15" dst="leaf7"><link_ctn id="pcie15" direction="UP"/><link_ctn id="nic15" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu15" dst="host_memory1"><link_ctn id="pcie15" direction="UP"/><link_ctn id="memory1"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu16" dst="nvswitch2"><link_ctn id="nvlink16" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu16" dst="leaf0"><link_ctn id="pcie16" direction="UP"/><link_ctn id="nic16" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu16" dst="host_memory2"><link_ctn id="pcie16" direction="UP"/><link_ctn id="memory2"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory2" dst="host_nvme2"><link_ctn id="nvme2" direction="DOWN"/><link_ctn id="memory2"/></route>
    <route src="host_memory2" dst="host_cpu2"><link_ctn id="cpu2"/><link_ctn id="memory2"/></route>
    <route src="gpu17" dst="nvswitch2"><link_ctn id="nvlink17" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu17" dst="leaf1"><link_ctn id="pcie17" direction="UP"/><link_ctn id="nic17" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu17" dst="host_memory2"><link_ctn id="pcie17" direction="UP"/><link_ctn id="memory2"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu18" dst="nvswitch2"><link_ctn id="nvlink18" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu18" dst="leaf2"><link_ctn id="pcie18" direction="UP"/><link_ctn id="nic18" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu18" dst="host_memory2"><link_ctn id="pcie18" direction="UP"/><link_ctn id="memory2"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu19" dst="nvswitch2"><link_ctn id="nvlink19" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu19" dst="leaf3"><link_ctn id="pcie19" direction="UP"/><link_ctn id="nic19" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu19" dst="host_memory2"><link_ctn id="pcie19" direction="UP"/><link_ctn id="memory2"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu20" dst="nvswitch2"><link_ctn id="nvlink20" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu20" dst="leaf4"><link_ctn id="pcie20" direction="UP"/><link_ctn id="nic20" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu20" dst="host_memory2"><link_ctn id="pcie20" direction="UP"/><link_ctn id="memory2"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu21" dst="nvswitch2"><link_ctn id="nvlink21" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu21" dst="leaf5"><link_ctn id="pcie21" direction="UP"/><link_ctn id="nic21" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu21" dst="host_memory2"><link_ctn id="pcie21" direction="UP"/><link_ctn id="memory2"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu22" dst="nvswitch2"><link_ctn id="nvlink22" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu22" dst="leaf6"><link_ctn id="pcie22" direction="UP"/><link_ctn id="nic22" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu22" dst="host_memory2"><link_ctn id="pcie22" direction="UP"/><link_ctn id="memory2"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu23" dst="nvswitch2"><link_ctn id="nvlink23" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu23" dst="leaf7"><link_ctn id="pcie23" direction="UP"/><link_ctn id="nic23" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu23" dst="host_memory2"><link_ctn id="pcie23" direction="UP"/><link_ctn id="memory2"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu24" dst="nvswitch3"><link_ctn id="nvlink24" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu24" dst="leaf0"><link_ctn id="pcie24" direction="UP"/><link_ctn id="nic24" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu24" dst="host_memory3"><link_ctn id="pcie24" direction="UP"/><link_ctn id="memory3"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory3" dst="host_nvme3"><link_ctn id="nvme3" direction="DOWN"/><link_ctn id="memory3"/></route>
    <route src="host_memory3" dst="host_cpu3"><link_ctn id="cpu3"/><link_ctn id="memory3"/></route>
    <route src="gpu25" dst="nvswitch3"><link_ctn id="nvlink25" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu25" dst="leaf1"><link_ctn id="pcie25" direction="UP"/><link_ctn id="nic25" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu25" dst="host_memory3"><link_ctn id="pcie25" direction="UP"/><link_ctn id="memory3"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu26" dst="nvswitch3"><link_ctn id="nvlink26" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu26" dst="leaf2"><link_ctn id="pcie26" direction="UP"/><link_ctn id="nic26" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu26" dst="host_memory3"><link_ctn id="pcie26" direction="UP"/><link_ctn id="memory3"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu27" dst="nvswitch3"><link_ctn id="nvlink27" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu27" dst="leaf3"><link_ctn id="pcie27" direction="UP"/><link_ctn id="nic27" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu27" dst="host_memory3"><link_ctn id="pcie27" direction="UP"/><link_ctn id="memory3"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu28" dst="nvswitch3"><link_ctn id="nvlink28" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu28" dst="leaf4"><link_ctn id="pcie28" direction="UP"/><link_ctn id="nic28" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu28" dst="host_memory3"><link_ctn id="pcie28" direction="UP"/><link_ctn id="memory3"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu29" dst="nvswitch3"><link_ctn id="nvlink29" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu29" dst="leaf5"><link_ctn id="pcie29" direction="UP"/><link_ctn id="nic29" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu29" dst="host_memory3"><link_ctn id="pcie29" direction="UP"/><link_ctn id="memory3"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu30" dst="nvswitch3"><link_ctn id="nvlink30" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu30" dst="leaf6"><link_ctn id="pcie30" direction="UP"/><link_ctn id="nic30" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu30" dst="host_memory3"><link_ctn id="pcie30" direction="UP"/><link_ctn id="memory3"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu31" dst="nvswitch3"><link_ctn id="nvlink31" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu31" dst="leaf7"><link_ctn id="pcie31" direction="UP"/><link_ctn id="nic31" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu31" dst="host_memory3"><link_ctn id="pcie31" direction="UP"/><link_ctn id="memory3"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu32" dst="nvswitch4"><link_ctn id="nvlink32" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu32" dst="leaf0"><link_ctn id="pcie32" direction="UP"/><link_ctn id="nic32" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu32" dst="host_memory4"><link_ctn id="pcie32" direction="UP"/><link_ctn id="memory4"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory4" dst="host_nvme4"><link_ctn id="nvme4" direction="DOWN"/><link_ctn id="memory4"/></route>
    <route src="host_memory4" dst="host_cpu4"><link_ctn id="cpu4"/><link_ctn id="memory4"/></route>
    <route src="gpu33" dst="nvswitch4"><link_ctn id="nvlink33" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu33" dst="leaf1"><link_ctn id="pcie33" direction="UP"/><link_ctn id="nic33" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu33" dst="host_memory4"><link_ctn id="pcie33" direction="UP"/><link_ctn id="memory4"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu34" dst="nvswitch4"><link_ctn id="nvlink34" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu34" dst="leaf2"><link_ctn id="pcie34" direction="UP"/><link_ctn id="nic34" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu34" dst="host_memory4"><link_ctn id="pcie34" direction="UP"/><link_ctn id="memory4"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu35" dst="nvswitch4"><link_ctn id="nvlink35" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu35" dst="leaf3"><link_ctn id="pcie35" direction="UP"/><link_ctn id="nic35" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu35" dst="host_memory4"><link_ctn id="pcie35" direction="UP"/><link_ctn id="memory4"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu36" dst="nvswitch4"><link_ctn id="nvlink36" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu36" dst="leaf4"><link_ctn id="pcie36" direction="UP"/><link_ctn id="nic36" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu36" dst="host_memory4"><link_ctn id="pcie36" direction="UP"/><link_ctn id="memory4"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu37" dst="nvswitch4"><link_ctn id="nvlink37" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu37" dst="leaf5"><link_ctn id="pcie37" direction="UP"/><link_ctn id="nic37" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu37" dst="host_memory4"><link_ctn id="pcie37" direction="UP"/><link_ctn id="memory4"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu38" dst="nvswitch4"><link_ctn id="nvlink38" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu38" dst="leaf6"><link_ctn id="pcie38" direction="UP"/><link_ctn id="nic38" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu38" dst="host_memory4"><link_ctn id="pcie38" direction="UP"/><link_ctn id="memory4"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu39" dst="nvswitch4"><link_ctn id="nvlink39" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu39" dst="leaf7"><link_ctn id="pcie39" direction="UP"/><link_ctn id="nic39" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu39" dst="host_memory4"><link_ctn id="pcie39" direction="UP"/><link_ctn id="memory4"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu40" dst="nvswitch5"><link_ctn id="nvlink40" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu40" dst="leaf0"><link_ctn id="pcie40" direction="UP"/><link_ctn id="nic40" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu40" dst="host_memory5"><link_ctn id="pcie40" direction="UP"/><link_ctn id="memory5"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory5" dst="host_nvme5"><link_ctn id="nvme5" direction="DOWN"/><link_ctn id="memory5"/></route>
    <route src="host_memory5" dst="host_cpu5"><link_ctn id="cpu5"/><link_ctn id="memory5"/></route>
    <route src="gpu41" dst="nvswitch5"><link_ctn id="nvlink41" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu41" dst="leaf1"><link_ctn id="pcie41" direction="UP"/><link_ctn id="nic41" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu41" dst="host_memory5"><link_ctn id="pcie41" direction="UP"/><link_ctn id="memory5"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu42" dst="nvswitch5"><link_ctn id="nvlink42" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu42" dst="leaf2"><link_ctn id="pcie42" direction="UP"/><link_ctn id="nic42" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu42" dst="host_memory5"><link_ctn id="pcie42" direction="UP"/><link_ctn id="memory5"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu43" dst="nvswitch5"><link_ctn id="nvlink43" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu43" dst="leaf3"><link_ctn id="pcie43" direction="UP"/><link_ctn id="nic43" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu43" dst="host_memory5"><link_ctn id="pcie43" direction="UP"/><link_ctn id="memory5"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu44" dst="nvswitch5"><link_ctn id="nvlink44" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu44" dst="leaf4"><link_ctn id="pcie44" direction="UP"/><link_ctn id="nic44" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu44" dst="host_memory5"><link_ctn id="pcie44" direction="UP"/><link_ctn id="memory5"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu45" dst="nvswitch5"><link_ctn id="nvlink45" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu45" dst="leaf5"><link_ctn id="pcie45" direction="UP"/><link_ctn id="nic45" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu45" dst="host_memory5"><link_ctn id="pcie45" direction="UP"/><link_ctn id="memory5"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu46" dst="nvswitch5"><link_ctn id="nvlink46" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu46" dst="leaf6"><link_ctn id="pcie46" direction="UP"/><link_ctn id="nic46" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu46" dst="host_memory5"><link_ctn id="pcie46" direction="UP"/><link_ctn id="memory5"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu47" dst="nvswitch5"><link_ctn id="nvlink47" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu47" dst="leaf7"><link_ctn id="pcie47" direction="UP"/><link_ctn id="nic47" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu47" dst="host_memory5"><link_ctn id="pcie47" direction="UP"/><link_ctn id="memory5"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu48" dst="nvswitch6"><link_ctn id="nvlink48" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu48" dst="leaf0"><link_ctn id="pcie48" direction="UP"/><link_ctn id="nic48" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu48" dst="host_memory6"><link_ctn id="pcie48" direction="UP"/><link_ctn id="memory6"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory6" dst="host_nvme6"><link_ctn id="nvme6" direction="DOWN"/><link_ctn id="memory6"/></route>
    <route src="host_memory6" dst="host_cpu6"><link_ctn id="cpu6"/><link_ctn id="memory6"/></route>
    <route src="gpu49" dst="nvswitch6"><link_ctn id="nvlink49" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu49" dst="leaf1"><link_ctn id="pcie49" direction="UP"/><link_ctn id="nic49" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu49" dst="host_memory6"><link_ctn id="pcie49" direction="UP"/><link_ctn id="memory6"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu50" dst="nvswitch6"><link_ctn id="nvlink50" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu50" dst="leaf2"><link_ctn id="pcie50" direction="UP"/><link_ctn id="nic50" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu50" dst="host_memory6"><link_ctn id="pcie50" direction="UP"/><link_ctn id="memory6"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu51" dst="nvswitch6"><link_ctn id="nvlink51" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu51" dst="leaf3"><link_ctn id="pcie51" direction="UP"/><link_ctn id="nic51" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu51" dst="host_memory6"><link_ctn id="pcie51" direction="UP"/><link_ctn id="memory6"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu52" dst="nvswitch6"><link_ctn id="nvlink52" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu52" dst="leaf4"><link_ctn id="pcie52" direction="UP"/><link_ctn id="nic52" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu52" dst="host_memory6"><link_ctn id="pcie52" direction="UP"/><link_ctn id="memory6"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu53" dst="nvswitch6"><link_ctn id="nvlink53" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu53" dst="leaf5"><link_ctn id="pcie53" direction="UP"/><link_ctn id="nic53" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu53" dst="host_memory6"><link_ctn id="pcie53" direction="UP"/><link_ctn id="memory6"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu54" dst="nvswitch6"><link_ctn id="nvlink54" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu54" dst="leaf6"><link_ctn id="pcie54" direction="UP"/><link_ctn id="nic54" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu54" dst="host_memory6"><link_ctn id="pcie54" direction="UP"/><link_ctn id="memory6"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu55" dst="nvswitch6"><link_ctn id="nvlink55" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu55" dst="leaf7"><link_ctn id="pcie55" direction="UP"/><link_ctn id="nic55" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu55" dst="host_memory6"><link_ctn id="pcie55" direction="UP"/><link_ctn id="memory6"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu56" dst="nvswitch7"><link_ctn id="nvlink56" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu56" dst="leaf0"><link_ctn id="pcie56" direction="UP"/><link_ctn id="nic56" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu56" dst="host_memory7"><link_ctn id="pcie56" direction="UP"/><link_ctn id="memory7"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="host_memory7" dst="host_nvme7"><link_ctn id="nvme7" direction="DOWN"/><link_ctn id="memory7"/></route>
    <route src="host_memory7" dst="host_cpu7"><link_ctn id="cpu7"/><link_ctn id="memory7"/></route>
    <route src="gpu57" dst="nvswitch7"><link_ctn id="nvlink57" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu57" dst="leaf1"><link_ctn id="pcie57" direction="UP"/><link_ctn id="nic57" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu57" dst="host_memory7"><link_ctn id="pcie57" direction="UP"/><link_ctn id="memory7"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu58" dst="nvswitch7"><link_ctn id="nvlink58" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu58" dst="leaf2"><link_ctn id="pcie58" direction="UP"/><link_ctn id="nic58" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu58" dst="host_memory7"><link_ctn id="pcie58" direction="UP"/><link_ctn id="memory7"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu59" dst="nvswitch7"><link_ctn id="nvlink59" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu59" dst="leaf3"><link_ctn id="pcie59" direction="UP"/><link_ctn id="nic59" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu59" dst="host_memory7"><link_ctn id="pcie59" direction="UP"/><link_ctn id="memory7"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu60" dst="nvswitch7"><link_ctn id="nvlink60" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu60" dst="leaf4"><link_ctn id="pcie60" direction="UP"/><link_ctn id="nic60" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu60" dst="host_memory7"><link_ctn id="pcie60" direction="UP"/><link_ctn id="memory7"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu61" dst="nvswitch7"><link_ctn id="nvlink61" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu61" dst="leaf5"><link_ctn id="pcie61" direction="UP"/><link_ctn id="nic61" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu61" dst="host_memory7"><link_ctn id="pcie61" direction="UP"/><link_ctn id="memory7"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu62" dst="nvswitch7"><link_ctn id="nvlink62" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu62" dst="leaf6"><link_ctn id="pcie62" direction="UP"/><link_ctn id="nic62" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu62" dst="host_memory7"><link_ctn id="pcie62" direction="UP"/><link_ctn id="memory7"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="gpu63" dst="nvswitch7"><link_ctn id="nvlink63" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu63" dst="leaf7"><link_ctn id="pcie63" direction="UP"/><link_ctn id="nic63" direction="UP"/><link_ctn id="hop"/></route>
    <route src="gpu63" dst="host_memory7"><link_ctn id="pcie63" direction="UP"/><link_ctn id="memory7"/><link_ctn id="hop"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="leaf0" dst="spine0"><link_ctn id="uplink0"/></route>
    <route src="leaf1" dst="spine0"><link_ctn id="uplink1"/></route>
    <route src="leaf2" dst="spine0"><link_ctn id="uplink2"/></route>
    <route src="leaf3" dst="spine0"><link_ctn id="uplink3"/></route>
    <route src="leaf4" dst="spine0"><link_ctn id="uplink4"/></route>
    <route src="leaf5" dst="spine0"><link_ctn id="uplink5"/></route>
    <route src="leaf6" dst="spine0"><link_ctn id="uplink6"/></route>
    <route src="leaf7" dst="spine0"><link_ctn id="uplink7"/></route>
  </zone>
</zone>
</platform>
